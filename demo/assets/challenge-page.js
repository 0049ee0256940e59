// Trades the widget's token for a clearance cookie, then loads the page that was asked for.
Object.assign(window, {
  startChallenge() {
    const { turnstile } = /** @type {{ turnstile: { render(container: string, options: object): string } }} */ (
      /** @type {unknown} */ (window)
    );
    turnstile.render('#challenge', {
      sitekey: document.getElementById('challenge')?.dataset.key,
      /** @param {string} token */
      async callback(token) {
        await fetch('/cdn-cgi/challenge-platform/clearance', { method: 'POST', body: new URLSearchParams({ token }) });
        location.reload();
      },
    });
  },
});
