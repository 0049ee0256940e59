const SESSION = /(^|[._-])(php|j)?(sid|sess|session)[_-]?(id)?$/i;
const DEVICE = /device|trust|2fa|mfa/i;

/** Such a cookie is never kept, even when it is named: the next attempt would be signed in and meet no login form. */
export function isSessionCookie(name: string): boolean {
  return SESSION.test(name) && !DEVICE.test(name);
}
