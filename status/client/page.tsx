import { render } from 'preact';
import { Attempts } from './attempts.js';
import { useView, type Connection, type View } from './connection.js';
import { Alerts, Settings, Vision } from './details.js';
import { byId, firstView, forgetToken } from './document.js';
import { Now, Running } from './now.js';
import { OverviewPage } from './overview.js';
import type { Tone } from './parts.js';
import { Incidents, LoginTime, Uptime } from './trends.js';

const first = firstView() as View;
forgetToken();
render(<Page />, byId('page'));

function Page() {
  const { view, ...connection } = useView(first);
  const [tone, label] = connectionLabel(view, connection);
  const login = 'watches' in view ? undefined : view;
  return (
    <>
      <header class="row spread">
        <p class="row">
          <img src="assets/icon.svg" alt="" width="24" height="24" />
          {login?.many ? (
            <>
              <a href="../../">All logins</a>
              <span class="faint" aria-hidden="true">
                /
              </span>
              <b>{login.name}</b>
            </>
          ) : (
            <b>loginwatch</b>
          )}
          {login && (
            <a id="site" class="faint" href={login.url} target="_blank" rel="noreferrer">
              {login.many || login.name === login.site ? login.site : `${login.name} · ${login.site ?? ''}`}
            </a>
          )}
        </p>
        <p id="connection" class="dot faint small" data-tone={tone} role="status">
          {label}
        </p>
      </header>
      {'watches' in view ? (
        <OverviewPage view={view} connection={connection} />
      ) : (
        <main>
          <Now view={view} connection={connection} />
          {view.running && <Running running={view.running} connection={connection} />}
          {view.trends && <Uptime trends={view.trends} />}
          {view.trends && <LoginTime trends={view.trends} />}
          {view.trends && <Incidents incidents={view.trends.incidents} connection={connection} />}
          {view.history.length > 0 && <Attempts view={view} />}
          <div class="columns">
            <Alerts view={view} />
            <Vision vision={view.vision} />
          </div>
          <Settings settings={view.settings} />
        </main>
      )}
    </>
  );
}

function connectionLabel(view: View, { state }: Connection): [Tone, string] {
  if (view.stopped !== null) return ['none', 'The watch has ended'];
  if (state === 'lost') return ['down', 'Not connected'];
  if (state === 'silent') return ['down', 'Not answering'];
  if (view.stalled) return ['down', 'Stalled'];
  return state === 'live' ? ['up', 'Live'] : ['none', 'Connecting'];
}
