import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { SECOND } from '../../common/duration.js';
import type { Tone } from './parts.js';

/** A day with less uptime is red, and one with more but not all is amber. */
const BAD_DAY = 0.95;

export function dayTone(uptime: number | null): Tone {
  return uptime === null ? 'none' : uptime === 1 ? 'up' : uptime >= BAD_DAY ? 'rejected' : 'down';
}

/** One bar for each tone given. Those that are not `up` also stand taller, for eyes that tell no red from green. */
export function Bars({ tones }: { tones: Tone[] }) {
  const bar = (tone: Tone, x: number) =>
    tone === 'up' || tone === 'none' ? `M${x}.15 2h.7v8h-.7z` : `M${x}.15 0h.7v10h-.7z`;
  return (
    <svg class="bars" viewBox={`0 0 ${tones.length} 10`} preserveAspectRatio="none" aria-hidden="true">
      {[...new Set(tones)].map((tone) => (
        <path key={tone} data-tone={tone} d={tones.map((other, x) => (other === tone ? bar(tone, x) : '')).join('')} />
      ))}
    </svg>
  );
}

/** Login times as a line, with a red column where attempts failed. */
export function TimeChart({
  points,
  slowMs,
}: {
  points: { ms: number | null; failed: boolean }[];
  slowMs: number | null;
}) {
  const longest = Math.max(SECOND, slowMs ?? 0, ...points.map(({ ms }) => ms ?? 0));
  // An even number of seconds, so that the middle line is at a whole one.
  const top = Math.ceil((longest * 1.05) / (2 * SECOND)) * 2 * SECOND;
  const y = (ms: number) => (100 - (100 * ms) / top).toFixed(1);
  const runs: { x: number; ms: number }[][] = [];
  for (const [index, { ms }] of points.entries()) {
    if (ms === null) continue;
    if ((points[index - 1]?.ms ?? null) === null) runs.push([]);
    runs.at(-1)?.push({ x: index + 0.5, ms });
  }
  const line = (run: (typeof runs)[number]) => `M${run.map(({ x, ms }) => `${x} ${y(ms)}`).join('L')}h0`;
  return (
    <div class="time-chart">
      <svg viewBox={`0 0 ${points.length} 100`} preserveAspectRatio="none" aria-hidden="true">
        <path class="grid" d={[0, 50, 100].map((height) => `M0 ${height}H${points.length}`).join('')} />
        <path class="failed" d={points.map(({ failed }, x) => (failed ? `M${x} 0h1v100h-1z` : '')).join('')} />
        <path class="area" d={runs.map((run) => `${line(run)}V100H${run[0]?.x ?? 0}z`).join('')} />
        <path class="line" d={runs.map(line).join('')} />
        <path
          class="line dots"
          d={runs
            .filter((run) => run.length === 1)
            .map(line)
            .join('')}
        />
        {slowMs !== null && <path class="slow" d={`M0 ${y(slowMs)}H${points.length}`} />}
      </svg>
      {[top, top / 2, 0].map((ms) => (
        <span class="faint small" style={{ top: `${y(ms)}%` }}>
          {ms / SECOND} s
        </span>
      ))}
      {slowMs !== null && (
        <span class="slow-label small" style={{ top: `${y(slowMs)}%` }}>
          slow
        </span>
      )}
    </div>
  );
}

/**
 * Reads out one column of a chart. A slider lies unseen over the whole of it, so a finger, a mouse and the arrow keys
 * all work, however narrow the columns are.
 */
export function Explorer(props: {
  label: string;
  readings: string[];
  from: string;
  to: string;
  children: ComponentChildren;
}) {
  const { readings } = props;
  const [chosen, setChosen] = useState<number>();
  const last = readings.length - 1;
  const index = Math.min(chosen ?? last, last);
  const point = ({ offsetX, currentTarget }: PointerEvent) => {
    const { clientWidth } = currentTarget as HTMLElement;
    setChosen(Math.max(0, Math.floor((offsetX / clientWidth) * readings.length)));
  };
  return (
    <div>
      <div class="explorer">
        {props.children}
        <span
          class="cursor"
          hidden={chosen === undefined}
          style={{ left: `${(100 * index) / readings.length}%`, width: `${100 / readings.length}%` }}
        />
        <input
          type="range"
          min={0}
          max={last}
          value={index}
          aria-label={props.label}
          aria-valuetext={readings[index]}
          onInput={({ currentTarget }) => setChosen(currentTarget.valueAsNumber)}
          onPointerDown={point}
          onPointerMove={point}
        />
      </div>
      <p class="row spread faint small">
        <span>{props.from}</span>
        <span>{props.to}</span>
      </p>
      <p class="reading small">{readings[index]}</p>
    </div>
  );
}
