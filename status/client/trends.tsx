import { useState } from 'preact/hooks';
import { formatDuration } from '../../common/duration.js';
import { percent, seconds } from '../../common/format.js';
import type { LoginView } from '../login-view.js';
import { Bars, dayTone, Explorer, TimeChart } from './charts.js';
import { useNow, type Connection } from './connection.js';
import { count, dayName, time, timeRange } from './format.js';
import { Card, Choice, Fact } from './parts.js';

type Trends = NonNullable<LoginView['trends']>;

const INCIDENT_ROWS = 3;
const PERIODS = ['24 hours', '90 days'] as const;

export function Uptime({ trends: { uptime, days } }: { trends: Trends }) {
  const readings = days.map(({ day, uptime, counts }) => {
    const verdicts = Object.entries(counts).flatMap(([verdict, amount]) => (amount ? `${amount} ${verdict}` : []));
    return `${dayName(day)}: ${verdicts.length > 0 ? `${percent(uptime)} (${verdicts.join(', ')})` : 'not watched'}`;
  });
  return (
    <Card title="Uptime">
      <dl class="facts periods">
        <Fact name="24 hours">{percent(uptime.day, 'No data')}</Fact>
        <Fact name="7 days">{percent(uptime.week, 'No data')}</Fact>
        <Fact name="30 days">{percent(uptime.month, 'No data')}</Fact>
        <Fact name="90 days">{percent(uptime.all, 'No data')}</Fact>
      </dl>
      <Explorer label="Uptime by day" readings={readings} from="90 days ago" to="Today (UTC)">
        <Bars tones={days.map((day) => dayTone(day.uptime))} />
      </Explorer>
    </Card>
  );
}

export function LoginTime({ trends: { lastDay, days, steps, slowMs } }: { trends: Trends }) {
  const [period, setPeriod] = useState<(typeof PERIODS)[number]>(lastDay.length > 0 ? '24 hours' : '90 days');
  const points =
    period === '24 hours'
      ? lastDay.map(({ at, loginMs, attempts, passes }) => ({
          when: time(at),
          ms: loginMs,
          failures: attempts - passes,
        }))
      : days.map(({ day, loginMs, counts }) => {
          const attempts = Object.values(counts).reduce((sum, amount) => sum + amount);
          return { when: dayName(day), ms: loginMs, failures: attempts - counts.up };
        });
  const readings = points.map(({ when, ms, failures }) => {
    const parts = [ms !== null && seconds(ms), failures > 0 && count(failures, 'failed attempt')].filter(Boolean);
    return `${when}: ${parts.join(', ') || 'not watched'}`;
  });
  const longestStep = Math.max(1, ...steps.map(({ meanMs }) => meanMs));
  return (
    <Card title="Login time" aside={<Choice label="Period" options={PERIODS} value={period} onChange={setPeriod} />}>
      {points.length === 0 ? (
        <p class="faint">There was no attempt in this time.</p>
      ) : (
        <Explorer
          key={period}
          label={`Login time over ${period}`}
          readings={readings}
          from={points[0]?.when ?? ''}
          to={points.at(-1)?.when ?? ''}
        >
          <TimeChart points={points.map(({ ms, failures }) => ({ ms, failed: failures > 0 }))} slowMs={slowMs} />
        </Explorer>
      )}
      {steps.length > 0 && (
        <ol class="step-times small" aria-label="Mean time of each step">
          {steps.map(({ name, meanMs }) => (
            <li>
              <span>{name}</span>
              <span class="meter" style={{ width: `${(100 * meanMs) / longestStep}%` }} />
              <span class="faint">{seconds(meanMs)}</span>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}

export function Incidents({ incidents, connection }: { incidents: Trends['incidents']; connection: Connection }) {
  const [expanded, setExpanded] = useState(false);
  const now = useNow(connection);
  return (
    <Card title="Incidents">
      {incidents.length === 0 ? (
        <p class="faint">None in 90 days.</p>
      ) : (
        <ol class="list">
          {(expanded ? incidents : incidents.slice(0, INCIDENT_ROWS)).map(
            ({ startedAt, endedAt, attempts, causes }) => (
              <li key={startedAt}>
                <p class="row">
                  <b>{formatDuration((endedAt ? Date.parse(endedAt) : now) - Date.parse(startedAt))}</b>
                  <span class="faint small">
                    {endedAt ? timeRange(startedAt, endedAt) : `since ${time(startedAt)}, still going on`} ·{' '}
                    {count(attempts, 'attempt')}
                  </span>
                </p>
                {causes.map(({ verdict, reason, message, attempts }) => (
                  <p data-tone={verdict}>
                    <span class="badge" title={reason}>
                      {verdict}
                    </span>{' '}
                    {message} {causes.length > 1 && <span class="faint small">× {attempts}</span>}
                  </p>
                ))}
              </li>
            ),
          )}
        </ol>
      )}
      {incidents.length > INCIDENT_ROWS && (
        <button aria-expanded={expanded} onClick={() => setExpanded(!expanded)}>
          {expanded ? 'Show fewer incidents' : 'Show earlier incidents'}
        </button>
      )}
    </Card>
  );
}
