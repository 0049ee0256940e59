// The stand-in's api.js: Turnstile's documented client API. A classic script, so a block keeps its names private.
{
  /** @typedef {Record<string, unknown>} Options */
  /** @typedef {string | HTMLElement | undefined} Reference A widget's id, or its container or a selector for it. */
  /** @typedef {{ event: string, visible?: boolean, token?: string, clearance?: string, lifetimeMs?: number, error?: string }} Message */

  const source = new URL(/** @type {HTMLScriptElement} */ (document.currentScript).src);
  const globals = /** @type {Options} */ (/** @type {unknown} */ (window));
  /** @type {Record<string, string | undefined>} */
  const SIZES = { flexible: 'width: 100%; min-width: 300px; height: 65px', compact: 'width: 150px; height: 140px' };
  /** The real script waits this long on top of retry-interval. */
  const RETRY_DELAY_MS = 2000;
  /** @type {Set<Widget>} */
  const widgets = new Set();

  class Widget {
    id = `cf-chl-widget-${Math.random().toString(36).slice(2, 7)}`;
    host = document.createElement('div');
    frame = document.createElement('iframe');
    field = Object.assign(document.createElement('input'), { type: 'hidden' });
    token = '';
    loads = 0;
    expired = false;
    ready = false;
    visible = false;
    started = false;
    timer = 0;

    /** @param {HTMLElement} container @param {Options} options */
    constructor(container, options) {
      this.container = container;
      this.options = options;
      this.frame.title = 'Widget containing a Cloudflare security challenge';
      this.host.attachShadow({ mode: 'closed' }).append(this.frame);
      this.field.name = this.option('response-field-name', 'cf-turnstile-response');
      if (this.option('response-field') !== 'false') this.host.append(this.field);
      this.reset();
      container.append(this.host);
    }

    /** @param {string} name */
    option(name, fallback = '') {
      const value = this.options[name];
      return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : fallback;
    }

    reset() {
      clearTimeout(this.timer);
      this.token = this.field.value = '';
      this.expired = this.ready = false;
      this.started = this.option('execution') !== 'execute';
      this.show(false);
      const query = new URLSearchParams({
        hostname: location.hostname,
        action: this.option('action'),
        cdata: this.option('cData', this.option('cdata')),
        theme: this.option('theme'),
        load: String(++this.loads),
      });
      const path = `/cdn-cgi/challenge-platform/turnstile/${this.id}/${this.option('sitekey')}`;
      // Like the real script, it replaces the frame and does not reload it.
      const frame = /** @type {HTMLIFrameElement} */ (this.frame.cloneNode());
      frame.src = `${source.origin}${path}?${query.toString()}`;
      this.frame.replaceWith(frame);
      this.frame = frame;
    }

    execute() {
      this.started = true;
      if (!this.ready) return;
      this.show(this.visible && this.option('appearance') !== 'interaction-only');
      this.frame.contentWindow?.postMessage('run', source.origin);
    }

    /** @param {Message} message */
    receive({ event, visible = false, token = '', clearance, lifetimeMs, error = '' }) {
      if (event === 'ready') {
        Object.assign(this, { ready: true, visible });
        this.show(visible && this.option('appearance', 'always') === 'always');
        if (this.started) this.execute();
      } else if (event === 'interactive') {
        this.show(true);
        call(this.options['before-interactive-callback']);
      } else if (event === 'clicked') {
        call(this.options['after-interactive-callback']);
      } else if (event === 'token') {
        this.timer = window.setTimeout(() => this.expire(), lifetimeMs);
        void this.pass(token, clearance);
      } else {
        this.fail(error);
      }
    }

    /**
     * With pre-clearance, getResponse() has the token at once. The field and the callback get it only after the site
     * has answered the clearance request.
     * @param {string} token @param {string} [clearance]
     */
    async pass(token, clearance) {
      this.token = token;
      if (clearance) {
        const body = new URLSearchParams({ token: clearance });
        await fetch('/cdn-cgi/challenge-platform/clearance', { method: 'POST', body }).catch(() => undefined);
      }
      if (this.token !== token) return;
      this.field.value = token;
      call(this.options.callback, token);
    }

    /** The dead token stays in the field until a reset, which is the harder case for a caller. */
    expire() {
      this.expired = true;
      this.frame.contentWindow?.postMessage('expire', source.origin);
      call(this.options['expired-callback']);
      if (this.option('refresh-expired', 'auto') === 'auto') this.reset();
    }

    /** @param {string} code */
    fail(code) {
      if (/^[36]00/.test(code) && this.option('retry') !== 'never') {
        const retry = () => {
          this.reset();
          this.execute();
        };
        this.timer = window.setTimeout(retry, RETRY_DELAY_MS + Number(this.option('retry-interval', '8000')));
      }
      if (!this.options['error-callback']) throw new Error(`[Cloudflare Turnstile] Error: ${code}.`);
      call(this.options['error-callback'], code);
    }

    /** @param {boolean} shown */
    show(shown) {
      const size = SIZES[this.option('size')] ?? 'width: 300px; height: 65px';
      this.frame.style.cssText = `display: block; border: 0; ${shown ? size : 'width: 0; height: 0'}`;
    }
  }

  /** @param {unknown} callback A function, or the name of a global one. @param {string[]} values */
  const call = (callback, ...values) => {
    const target = typeof callback === 'string' ? globals[callback] : callback;
    if (typeof target === 'function') Reflect.apply(target, window, values);
  };

  /** @param {Reference} reference */
  const elementOf = (reference) => (typeof reference === 'string' ? document.querySelector(reference) : reference);

  /** @param {Reference} reference */
  const find = (reference) => {
    const found = [...widgets].find(
      ({ id, container }) => !reference || id === reference || container === elementOf(reference),
    );
    if (!found) throw new Error('[Cloudflare Turnstile] Could not find widget.');
    return found;
  };

  /** @param {Reference} reference @param {Options} [options] */
  const render = (reference, options) => {
    const container = elementOf(reference);
    if (!(container instanceof HTMLElement)) throw new Error('[Cloudflare Turnstile] Unable to find a container.');
    const attributes = [...container.attributes].filter(({ name }) => name.startsWith('data-'));
    const declared = Object.fromEntries(attributes.map(({ name, value }) => [name.slice('data-'.length), value]));
    const widget = new Widget(container, { ...declared, ...options });
    widgets.add(widget);
    return widget.id;
  };

  globals.turnstile = {
    render,
    ready: call,
    execute: (/** @type {Reference} */ reference) => find(reference).execute(),
    reset: (/** @type {Reference} */ reference) => find(reference).reset(),
    getResponse: (/** @type {Reference} */ reference) => find(reference).token || undefined,
    isExpired: (/** @type {Reference} */ reference) => find(reference).expired,
    remove(/** @type {Reference} */ reference) {
      const widget = find(reference);
      clearTimeout(widget.timer);
      widget.host.remove();
      widgets.delete(widget);
    },
  };

  addEventListener('message', (/** @type {MessageEvent<Message>} */ { source: sender, data }) => {
    [...widgets].find(({ frame }) => frame.contentWindow === sender)?.receive(data);
  });

  const start = () => {
    if (source.searchParams.get('render') !== 'explicit') {
      for (const container of document.querySelectorAll('.cf-turnstile[data-sitekey]')) {
        render(/** @type {HTMLElement} */ (container));
      }
    }
    call(source.searchParams.get('onload'));
  };
  if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', start);
  else start();
}
