import { expect, test } from '@playwright/test';
import { judge } from '../../pages/verdict/judge.js';
import {
  box,
  button,
  checkbox,
  inForm,
  landedOn,
  link,
  LOGIN,
  masked,
  nav,
  repliedWith,
  scriptShowed,
  SITE,
  submit,
} from './evidence.js';
import { again, expectRows, HOME, PROSE, question, RICH, settings } from './table.js';

const MENU = nav('Ulm', 'Brax', 'Tivo', 'Nerk', 'Sool', 'Sign out');
const framed = (heading: string, text: string[], ...controls) =>
  landedOn({ heading, text, controls: [...MENU, ...inForm(...controls)] });

test('an offer is declined', () => {
  expectRows({
    'to stay signed in': [
      landedOn(question('Stay signed in?', [], checkbox('Do not show this again'), submit('Yes'), submit('No'))),
      'decline "No"',
    ],
    'of a passkey': [
      landedOn(question('Passkey einrichten', [], submit('Einrichten'), link('Später'))),
      'decline "Später"',
    ],
    'of a phone number': [
      landedOn(question('Add a phone number', [], box('Phone'), submit('Save'), link('Skip'))),
      'decline "Skip"',
    ],
    'of a second address': [
      landedOn(question('Add a recovery email', [], box('Email', { type: 'email' }), submit('Next'), link('Skip'))),
      'decline "Skip"',
    ],
    'to change a password early': [
      landedOn(question('Your password expires in 3 days', [], submit('Change password'), submit('Continue'))),
      'decline "Continue"',
    ],
    'in unknown words, with "Not now"': [
      landedOn(question('Omba tusk', [PROSE], submit('Vo'), submit('Not now'))),
      'decline "Not now"',
    ],
    'in a dialog over the account': [
      landedOn({
        ...HOME,
        dialog: { text: ['Turn on notifications?'], controls: [button('Yes'), button('No thanks')] },
      }),
      'decline "No thanks"',
    ],
    'but not a question that "No" may answer badly': [
      landedOn(question('Was this you?', [], submit('Yes'), submit('No'))),
      'unclear unknown-step',
    ],
    'but not a banner': [
      landedOn({
        ...RICH,
        text: ['Add a phone number'],
        controls: [...RICH.controls!, ...nav('Sign out'), button('Not now')],
      }),
      'up signed-in',
    ],
  });
});

test('a demand is left to the user', () => {
  expectRows({
    'for a new password, in any language': [
      landedOn(question('Omba', [], masked('Ulm'), masked('Brax'), submit('Vo'))),
      'challenged action-needed',
    ],
    'for a PIN, in any language': [
      landedOn(question('Omba', [], masked('Tusk'), submit('Vo'))),
      'challenged action-needed',
    ],
    'for terms, though it could be put off': [
      landedOn(question('We have updated our terms', [], submit('Accept'), submit('Remind me later'))),
      'challenged action-needed',
    ],
    'for terms, in a dialog over the account': [
      landedOn({
        ...HOME,
        dialog: { text: ['Please accept our new terms of service.'], controls: [button('I agree')] },
      }),
      'challenged action-needed',
    ],
    'whose small print reads like a refusal': [
      landedOn(question('Please accept our new terms', ['An invalid password counts against you.'], submit('Accept'))),
      'challenged action-needed',
    ],
    'to end another session': [
      landedOn(question('You are already signed in on another device', [], submit('End it'), submit('Cancel'))),
      'challenged action-needed',
    ],
    "for a provider's consent, in any language": [
      landedOn(
        { heading: 'Omba?', controls: [...nav('Sign out'), ...inForm(submit('Vo'), submit('Nu'))] },
        { provider: SITE },
      ),
      'challenged action-needed',
    ],
    'above the form': [repliedWith(again('Your password has expired.')), 'challenged action-needed'],
    'in a confirm() that held the form back': [
      scriptShowed(LOGIN, {}, { request: undefined, submitted: false, dialogs: [{ type: 'confirm', message: PROSE }] }),
      'challenged action-needed',
    ],
  });
});

test('a code', () => {
  expectRows({
    'is asked for, beside a sign-out control': [
      landedOn({
        heading: 'One more step',
        controls: [...nav('Sign out'), ...inForm(box('Code', { autocomplete: 'one-time-code' }), submit('Verify'))],
      }),
      'challenged code-needed',
    ],
    'comes from LOGIN_TOTP_SECRET': [
      landedOn(question('Authenticator', [], box('One-time code'), submit('Verify')), settings({ hasCodes: true })),
      'send the code',
    ],
    'that was sent is never guessed at': [
      landedOn(
        question('Code', ['We sent a code by SMS'], box('One-time code'), submit('Verify')),
        settings({ hasCodes: true }),
      ),
      'challenged code-sent',
    ],
    'is tried once': [
      landedOn(question('Authenticator', [], box('One-time code'), submit('Verify')), {
        step: 'code',
        ...settings({ hasCodes: true }),
      }),
      'challenged code-refused',
    ],
    'in place of a password, in whatever words': [
      landedOn({ heading: 'Omba' }, { step: 'username', submitted: false, ...settings({ passwordless: true }) }),
      'challenged code-sent',
    ],
    'may be a tap on a phone': [
      landedOn({ heading: 'Check your phone', text: ['Approve the sign-in request to go on.'] }),
      'challenged code-sent',
    ],
  });
});

test('a step inside the whole menu is still a step', () => {
  expectRows({
    terms: [
      framed('Service agreement', [PROSE], submit('I accept'), submit('I do not accept')),
      'challenged action-needed',
    ],
    'terms that a link agrees to': [
      landedOn({ heading: 'Notice', text: [PROSE], controls: [...MENU, link('I agree')] }),
      'challenged action-needed',
    ],
    'a new password, in any language': [
      framed('Omba', ['8 tusk', '1 po'], masked('Ulm'), masked('Brax'), submit('Vo')),
      'challenged action-needed',
    ],
    'a demand that is the one message': [
      landedOn({ heading: 'Almost there', text: ['You have to confirm your email address.'], controls: MENU }),
      'challenged action-needed',
    ],
    'a short code, in any language': [
      framed('Omba', [], box('Tusk', { maxLength: 6 }), submit('Vo')),
      'unclear unknown-step',
    ],
    'a question to type an answer to': [
      framed('Omba', [], box('Tusk po skiva?'), submit('Vo')),
      'unclear unknown-step',
    ],
    'a question as the heading': [framed('Omba tusk?', [], submit('Vo'), submit('Nu')), 'unclear unknown-step'],
    'a choice, in any language': [framed('Omba', [PROSE], submit('Vo'), submit('Nu')), 'unclear unknown-step'],
    'a box to tick, in any language': [framed('Omba', [PROSE], checkbox('Tusk'), submit('Vo')), 'unclear unknown-step'],
    'a long text and its one button': [framed('Omba', Array(10).fill(PROSE), submit('Vo')), 'unclear unknown-step'],
    'details to go on with': [framed('Omba', [PROSE], box('Tusk'), submit('Continue')), 'unclear unknown-step'],
    'an offer': [framed('Omba', [PROSE], box('Tusk'), submit('Save'), submit('Skip')), 'decline "Skip"'],
    'in a menu that is not marked as one': [
      landedOn({
        heading: 'Omba tusk?',
        controls: [
          ...MENU.map((each) => ({ ...each, area: undefined, regions: [5, 3, 4] })),
          ...inForm(submit('Vo'), submit('Nu')),
        ],
      }),
      'unclear unknown-step',
    ],
    'by its address': [
      landedOn({ path: '/account/change-password?next=/', heading: 'Omba', controls: MENU }),
      'unclear unknown-step',
    ],
  });
});

test('an account page with a form is no step', () => {
  expectRows({
    'for one action': [framed('Time sheet', [PROSE], submit('Clock in')), 'up signed-in'],
    'to add something': [framed('Tasks', [PROSE], box('New task'), submit('Add')), 'up signed-in'],
    'to write something': [
      framed('Home', [], box('What is new?', { type: 'textarea' }), submit('Post')),
      'up signed-in',
    ],
    'beside data': [framed('web-01', ['Running', '2 vCPU'], submit('Stop'), submit('Restart')), 'up signed-in'],
    'to approve a request': [
      framed('Requests', ['Bob', 'Holiday'], submit('Approve'), submit('Reject')),
      'up signed-in',
    ],
    'to accept an invitation': [framed('Dashboard', [PROSE], submit('Accept'), submit('Decline')), 'up signed-in'],
    'under a notice about cookies': [
      framed('Orders', ['We use cookies to make this site work.'], submit('Accept')),
      'up signed-in',
    ],
    'at an address that only holds such a word': [landedOn({ ...HOME, path: '/terms/2026/photos' }), 'up signed-in'],
  });
});

test("a flow's own assertions may settle a question inside a signed-in menu, but not a demand or a bare question", () => {
  const pages = [
    framed('Delivery', [PROSE], box('Name'), submit('Save')),
    framed('Service agreement', [PROSE], submit('I accept')),
    landedOn(question('Omba tusk?', [], submit('Vo'), submit('Nu'))),
  ];
  expect(pages.map((each) => !!judge(each, 'after the details').unproven)).toEqual([true, false, false]);
});
