import type { LoginView } from '../login-view.js';
import { time } from './format.js';
import { Card, Fact, type Tone } from './parts.js';

const TONES: Record<LoginView['deliveries'][number]['status'], Tone> = {
  delivered: 'up',
  pending: 'rejected',
  unconfirmed: 'none',
  partial: 'down',
  refused: 'down',
  expired: 'down',
};

export function Alerts({ view: { deliveries, hasChannels } }: { view: LoginView }) {
  return (
    <Card title="Alerts">
      {!hasChannels && <p class="faint">Alerts stay on this computer. Set ALERT_URL to get them elsewhere.</p>}
      {hasChannels && deliveries.length === 0 && <p class="faint">None sent yet.</p>}
      {deliveries.length > 0 && (
        <ol class="list">
          {deliveries.toReversed().map(({ event, at, text, channel, status, tries, problem }) => (
            <li>
              <p class="row">
                <span class="badge" data-tone={TONES[status]}>
                  {status}
                </span>
                <span class="faint small">
                  {channel} · {event} · {time(at)}
                </span>
              </p>
              <p>{text}</p>
              {problem && status !== 'delivered' && (
                <p class="faint">
                  Try {tries} failed: {problem}
                </p>
              )}
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}

export function Vision({ vision }: Pick<LoginView, 'vision'>) {
  return (
    <Card title="Vision">
      {vision && (
        <>
          <dl class="facts">
            <Fact name="Calls today">
              {vision.calls} of {vision.limit}
            </Fact>
            <Fact name="Tokens today">{(vision.inputTokens + vision.outputTokens).toLocaleString()}</Fact>
            <Fact name="Calls in all">{vision.total.calls.toLocaleString()}</Fact>
          </dl>
          <progress value={vision.calls} max={vision.limit} aria-label="Calls today" />
        </>
      )}
      <p class="faint">{vision?.model ?? 'Off. Nothing is sent to a model.'}</p>
    </Card>
  );
}

export function Settings({ settings }: Pick<LoginView, 'settings'>) {
  return (
    <details class="card">
      <summary>
        <h2>Settings</h2>
      </summary>
      <ul id="settings" class="list">
        {settings.map(({ name, value }) => (
          <li>
            <code class="faint">{name}</code>
            <code>{value}</code>
          </li>
        ))}
      </ul>
    </details>
  );
}
