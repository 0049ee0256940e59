import type { Reporter } from '@playwright/test/reporter';
import { renameSync } from 'node:fs';
import { readAssignment, workPaths } from '../common/assignment.js';

export default class ScrubReporter implements Reporter {
  onExit(): Promise<void> {
    const assignment = readAssignment();
    if (assignment) renameSync(workPaths(assignment.workDir).report, workPaths(assignment.workDir).cleanReport);
    return Promise.resolve();
  }
}
