/** Cloudflare's own cookies, which pass its check and can sign nobody in. */
export const CLEARANCE_COOKIES = ['cf_clearance', '__cf_bm'];

const SESSION = /(^|[._-])(php|j)?(sid|sess|session)[_-]?(id)?$/i;
const DEVICE = /device|trust|2fa|mfa/i;

/** Such a cookie is never kept, even when it is named: the next attempt would be signed in and meet no login form. */
export function isSessionCookie(name: string): boolean {
  return SESSION.test(name) && !DEVICE.test(name);
}
