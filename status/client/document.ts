export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** What the server put into the page. */
export function firstView(): unknown {
  return JSON.parse(byId('view').textContent);
}

/** The cookie stands in for the token from here on, so it need not stay in the address bar or the history. */
export function forgetToken(): void {
  history.replaceState(null, '', location.pathname + location.hash);
}
