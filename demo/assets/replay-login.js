// Sends the login form with fetch. If Cloudflare challenges that request, it shows a widget and then sends it again.
const { turnstile } = /** @type {{ turnstile: { render(container: string, options: object): string } }} */ (
  /** @type {unknown} */ (window)
);
const form = /** @type {HTMLFormElement} */ (document.querySelector('form'));

form.addEventListener('submit', (event) => {
  event.preventDefault();
  void signIn();
});

async function signIn() {
  const fields = [...form.querySelectorAll('input')].map(({ name, value }) => [name, value]);
  const send = () => fetch(form.action, { method: 'POST', body: new URLSearchParams(fields) });
  let response = await send();
  if (response.headers.get('cf-mitigated') === 'challenge') {
    const sitekey = document.getElementById('challenge')?.dataset.key;
    await new Promise((callback) => turnstile.render('#challenge', { sitekey, callback }));
    response = await send();
  }
  if (response.ok) {
    location.assign(response.url);
    return;
  }

  const answer = new DOMParser().parseFromString(await response.text(), 'text/html');
  const textContent = (answer.querySelector('main p') ?? answer.querySelector('h1'))?.textContent;
  document.querySelector('.problem')?.remove();
  form.before(Object.assign(document.createElement('p'), { className: 'problem', role: 'alert', textContent }));
}
