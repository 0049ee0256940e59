export interface Control {
  label: string;
  /** Where it leads, if it is a link or posts a form. */
  address: string;
  visible: boolean;
}

/** One document as plain data. */
export interface DocumentText {
  title: string;
  /** All visible text, one block a line. */
  lines: string[];
  /** The lines that are not navigation, header, footer or a control. */
  content: string[];
  /** The first heading of the content. */
  heading: string;
  /** The lines marked up as an error or an alert. */
  alerts: string[];
  /** Comments and hidden text. */
  unseen: string[];
  controls: Control[];
  spinner: boolean;
  /** A visible input is marked invalid. */
  invalidInput: boolean;
  /** Still being parsed, or about to be replaced by a meta refresh. */
  inTransit: boolean;
  /** A digest of each entry in local and session storage. */
  storage: string[];
}

/** Runs in the page, so it uses nothing from outside itself. */
export function readDocument(): DocumentText {
  const SKIPPED = 'script, style, template, noscript, head, option, textarea';
  const CONTROL =
    'a, button, summary, [role=button], [role=menuitem], [role=link], [role=tab], [onclick]:not(body), input[type=submit], input[type=button]';
  const FURNITURE = 'nav, aside, footer, [role=navigation], [role=contentinfo], [role=menu], header:not(main *)';
  const ALERT = /(^|[\s_-])(error|errors|errornote|alert|danger|invalid|toast|snackbar|flash|warning)/i;
  const SPINNER = /(^|[\s_-])(spinner|spin|loader|loading|skeleton)($|[\s_-])/i;

  const found: DocumentText = {
    title: document.title,
    lines: [],
    content: [],
    heading: '',
    alerts: [],
    unseen: [],
    controls: [],
    spinner: false,
    invalidInput: false,
    inTransit: document.readyState === 'loading',
    storage: [],
  };
  const tidy = (text: string) => text.slice(0, 2000).replace(/\s+/g, ' ').trim().slice(0, 500);
  const line = { text: '', content: false, alert: false, heading: false };
  const endLine = () => {
    const text = tidy(line.text);
    if (text && found.lines.length < 2000) {
      found.lines.push(text);
      if (line.content) found.content.push(text);
      if (line.alert) found.alerts.push(text);
      if (line.content && line.heading) found.heading ||= text;
    }
    Object.assign(line, { text: '', content: false, alert: false, heading: false });
  };

  let budget = 30_000;
  const visit = (node: Node, within: { hidden: boolean; furniture: boolean; alert: boolean; heading: boolean }) => {
    if (budget-- < 0) return;
    if (node instanceof Comment || (node instanceof Text && within.hidden)) {
      const text = tidy(node.data);
      if (text && found.unseen.length < 500) found.unseen.push(text);
    } else if (node instanceof Text) {
      line.text += node.data.slice(0, 2000);
      if (!node.data.trim()) return;
      line.content ||= !within.furniture;
      line.alert ||= within.alert;
      line.heading ||= within.heading;
    }
    if (!(node instanceof Element) || node.matches(SKIPPED)) return;

    const display = within.hidden ? 'none' : getComputedStyle(node).display;
    const shown = () => node.checkVisibility({ visibilityProperty: true, opacityProperty: true });
    const hidden = display === 'none' || (display !== 'contents' && !shown());
    const names = node.matches('html, body')
      ? ''
      : `${node.getAttribute('class') ?? ''} ${node.getAttribute('id') ?? ''}`;
    const control = node.matches(CONTROL);
    if (control && found.controls.length < 1000) {
      const text = node instanceof HTMLInputElement ? node.value : node.textContent;
      const label = [text, node.getAttribute('aria-label'), node.getAttribute('title')].map((each) => tidy(each ?? ''));
      const form = node instanceof HTMLButtonElement || node instanceof HTMLInputElement ? node.form : null;
      const box = hidden ? undefined : node.getBoundingClientRect();
      found.controls.push({
        label: label.find((each) => /\p{L}/u.test(each)) ?? '',
        address: (node.getAttribute('href') ?? form?.getAttribute('action') ?? '').slice(0, 300),
        visible: !!box && box.width > 1 && box.right > 0,
      });
    }
    if (!hidden) {
      const busy =
        SPINNER.test(names) ||
        node.matches('[aria-busy=true], progress:not([value]), [role=progressbar]:not([aria-valuenow])');
      found.spinner ||= busy;
      found.invalidInput ||= node.matches('input[aria-invalid=true], input.is-invalid');
    }

    const block = !hidden && (!display.startsWith('inline') || node.matches('br, button')) && display !== 'contents';
    if (block) endLine();
    const inner = {
      hidden,
      furniture: within.furniture || control || node.matches(FURNITURE),
      alert:
        within.alert || ALERT.test(names) || node.matches('[role=alert], [role=alertdialog], [aria-live=assertive]'),
      heading: within.heading || node.matches('h1, h2, h3, [role=heading]'),
    };
    const slotted = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : undefined;
    for (const child of slotted ?? Array.from((node.shadowRoot ?? node).childNodes)) visit(child, inner);
    if (block) endLine();
  };
  const outermost = { hidden: innerWidth === 0, furniture: false, alert: false, heading: false };
  for (const child of Array.from(document.childNodes)) visit(child, outermost);
  endLine();

  const refresh = document.querySelector('meta[http-equiv=refresh i]:not(noscript *)')?.getAttribute('content') ?? '';
  found.inTransit ||= /url/i.test(refresh) && parseFloat(refresh) <= 10;
  try {
    for (const store of [localStorage, sessionStorage]) {
      for (const key of Object.keys(store).slice(0, 200)) {
        const characters = Array.from((store.getItem(key) ?? '').slice(0, 2000));
        found.storage.push(`${key}:${characters.reduce((sum, each) => (sum * 31 + each.charCodeAt(0)) | 0, 0)}`);
      }
    }
  } catch {
    // A sandboxed frame or an error page has no storage.
  }
  return found;
}
