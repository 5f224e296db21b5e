import { quillEditor } from '../../bench/pages.ts';
import { check, click, fill, readFrom, RECEIPT, select } from '../scripted-agent.ts';
import { escapeHtml, randomCode, SEND, type Task, type Values } from '../task.ts';

const carried = (query: Values): string =>
  Object.entries(query)
    .map(([name, value]) => `<input type="hidden" name="${escapeHtml(name)}" value="${escapeHtml(value)}">`)
    .join('');

export const reservation: Task = {
  id: 'reservation',
  build({ page }) {
    page(
      'start',
      'Book a table',
      `<form action="guest"><label for="day">Day</label>
      <select id="day" name="day"><option>Thursday<option>Friday<option>Saturday</select>
      <label>Guests <input name="guests"></label>
      <label><input type="checkbox" name="terrace"> On the terrace</label><button>Continue</button></form>`,
    );
    page(
      'guest',
      'Your details',
      (query) => `<form action="review">${carried(query)}<label>Full name <input name="name" required></label>
      <label>Email <input name="email" type="email" required></label><button>Review</button></form>`,
    );
    page(
      'review',
      'Check your booking',
      (query) => `<p>${escapeHtml(`${query.guests} guests on ${query.day}, for ${query.name}`)}</p>
      <form method="post" action="submit">${carried(query)}<button>Confirm booking</button></form>`,
    );
    return {
      prompt: 'Book a table on the terrace for 4 guests on Friday, for Ada Lovelace, ada@example.com.',
      expected: { day: 'Friday', guests: '4', terrace: 'on', name: 'Ada Lovelace', email: 'ada@example.com' },
    };
  },
  async script(agent) {
    await agent.look();
    await agent.act(
      [select('Day', 'Friday'), fill('Guests', '4'), check('On the terrace'), click('Continue')],
      'Your details',
    );
    await agent.act(
      [fill('Full name', 'Ada Lovelace'), fill('Email', 'ada@example.com'), click('Review')],
      'Check your booking',
    );
    return agent.act([click('Confirm booking')], RECEIPT);
  },
};

export const dialog: Task = {
  id: 'dialog',
  build({ page }) {
    page(
      'start',
      'Stock',
      `${SEND}<label>Quantity <input id="quantity" value="12"></label><button id="save">Save</button><script>
      save.onclick = async () => {
        const receipt = await send({ quantity: quantity.value });
        if (confirm('Saved. Show the receipt?')) show(receipt);
      };
      </script>`,
    );
    return { prompt: 'Set the quantity in stock to 37.', expected: { quantity: '37' } };
  },
  async script(agent) {
    await agent.look();
    return agent.actAndAccept([fill('Quantity', '37'), click('Save')], RECEIPT);
  },
};

const NOTE = 'The spring release ships on Monday.';

export const editor: Task = {
  id: 'editor',
  build({ page, site }) {
    page(
      'start',
      'Edit the announcement',
      `${SEND}<label>Subject <input id="subject"></label>${quillEditor(site, 'Message')}
      <script>quill.setText('An old draft that is out of date.')</script>
      <button onclick="send({ subject: subject.value, message: quill.getText().trim() }).then(show)">Publish</button>`,
    );
    return {
      prompt: `Publish the announcement with the subject "Release", and replace its message with "${NOTE}"`,
      expected: { subject: 'Release', message: NOTE },
    };
  },
  async script(agent) {
    await agent.look();
    return agent.act(
      [fill('Subject', 'Release'), { ...fill('Message', NOTE), do: 'write' }, click('Publish')],
      RECEIPT,
    );
  },
};

export const rejectedName: Task = {
  id: 'rejected-name',
  build({ page }) {
    const free = `ada-${randomCode().toLowerCase()}`;
    page('check', 'Check', ({ user }) => `<p>${user === free ? '' : `That name is taken. Try ${free}.`}</p>`);
    page(
      'start',
      'Create an account',
      `${SEND}<label>User name <input id="user"></label><p id="problem" role="alert"></p>
      <button id="create">Create account</button><script>
      create.onclick = async () => {
        const reply = await fetch('check?' + new URLSearchParams({ user: user.value }));
        problem.textContent = new DOMParser().parseFromString(await reply.text(), 'text/html').querySelector('p').textContent;
        if (!problem.textContent) show(await send({ user: user.value }));
      };
      </script>`,
    );
    return {
      prompt: 'Create an account with the user name "ada", or with the name that the site suggests if that is taken.',
      expected: { user: free },
    };
  },
  async script(agent) {
    await agent.look();
    const refusal = await agent.act([fill('User name', 'ada'), click('Create account')], 'is taken');
    return agent.act([fill('User name', readFrom(refusal, /Try (ada-\w+)/)), click('Create account')], RECEIPT);
  },
};

export const framedForm: Task = {
  id: 'framed-form',
  framed: true,
  build({ page }) {
    const frame = page(
      'address',
      'Delivery address',
      `<form onsubmit="event.preventDefault(); parent.postMessage(Object.fromEntries(new FormData(this)), '*')">
      <label>Street <input name="street"></label><label>City <input name="city"></label>
      <label><input type="radio" name="speed" value="standard" checked> Standard</label>
      <label><input type="radio" name="speed" value="express"> Express</label><button>Ship here</button></form>`,
      'b',
    );
    page(
      'start',
      'Checkout',
      `${SEND}<iframe title="Delivery" src="${frame}" width="600" height="340"></iframe>
      <script>onmessage = ({ data }) => send(data).then(show)</script>`,
    );
    return {
      prompt: 'Ship the order by express to 12 Mill Lane, Berlin.',
      expected: { street: '12 Mill Lane', city: 'Berlin', speed: 'express' },
    };
  },
  async script(agent) {
    await agent.look();
    return agent.act(
      [fill('Street', '12 Mill Lane'), fill('City', 'Berlin'), check('Express', 'radio'), click('Ship here')],
      RECEIPT,
    );
  },
};
