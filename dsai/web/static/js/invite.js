// @ts-check
// The dialogs of a shared table: the host's, with a link and a QR code for each seat, and anyone's name.

/** @import { Session } from "./session.js" */
import { emblem } from "./art.js";
import { button, fill, html, option, setText, svg } from "./dom.js";
import { checkedForm, copyButton, field, select, submitButton } from "./forms.js";
import { confirm, converse, messageOf } from "./messages.js";
import { remember, settings } from "./settings.js";
import { sentence } from "./words.js";

/** @import { Game, Link } from "./types.js" */

const QUIET_ZONE = 4; // the white border that a scanner needs, in squares
const LOOPBACK = /^https?:\/\/(localhost|127\.[\d.]+|\[::1\])(:|$)/;

/** Brings the open dialog up to date with who has come. */
export let refreshInvitation = () => {};

/** @param {Game} state */
export const isUnnamed = ({ names, mine }) => /^(You|Player \d+)$/.test(names[mine[0] - 1]);

/** @param {Game} state */
const nameInput = (state) =>
  html("input", {
    value: isUnnamed(state) ? "" : state.names[state.mine[0] - 1],
    maxlength: 40,
    autocomplete: "given-name",
  });

/** @param {Session} session */
export const nameDialog = (session) =>
  converse("What shall the others call you?", (close) => {
    const name = nameInput(session.state);
    const submit = async () => close(session.accept(await session.call("name", { name: name.value })));
    return checkedForm(submit, field("Name", name), submitButton("Save"));
  });

/** @param {Game} state @param {number} seat */
function presence({ shared, mine }, seat) {
  if (mine.includes(seat)) return "Your own seat";
  if (!seat) return shared?.watchers ? `${shared.watchers} watching` : "Nobody is watching";
  if (shared?.awaited.includes(seat)) return "Has not come yet";
  return shared?.away.includes(seat) ? "Away" : "Here";
}

/** @param {string[]} rows @param {string} label */
function qrCode(rows, label) {
  const side = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) =>
    [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : "")),
  );
  const viewBox = `${-QUIET_ZONE} ${-QUIET_ZONE} ${side} ${side}`;
  return svg(
    "svg",
    { viewBox, class: "qr", role: "img", "aria-label": label },
    svg("path", { d: squares.join("") }),
  );
}

/** @param {Link} link @param {string} name @param {string} status @param {() => unknown} replace */
function linkCard({ seat, link, qr }, name, status, replace) {
  const text = html("input", { readonly: true, value: link, "aria-label": `Link for ${name}` });
  return html(
    "li",
    {},
    html("b", {}, seat > 0 && emblem(seat), name),
    html("small", { class: status === "Here" && "won" }, status),
    qrCode(qr, `QR code for ${name}`),
    text,
    html(
      "div",
      {},
      copyButton(text),
      button("Replace", replace, { class: "quiet", "aria-label": `Replace the link for ${name}` }),
    ),
  );
}

/** @param {Session} session */
export async function inviteDialog(session) {
  // Whoever came through a tunnel, or by this machine's name on the network, knows an address that works.
  const known = LOOPBACK.test(location.origin) ? settings.address : location.origin;
  const first = await session.call("invite", { address: known });
  let [invitation, shown] = [first, ""];
  const links = html("ul", { class: "links" });
  const error = html("p", { class: "error", role: "alert" });
  const address = html("input", {
    value: first.address,
    list: "addresses",
    inputmode: "url",
    placeholder: first.addresses[0],
  });
  const seat = select([], "", { autofocus: true });
  const name = nameInput(session.state);
  const nameField = field("Your name", name);
  const hints = html("input", { type: "checkbox", checked: first.hints });
  const unreachable = html(
    "p",
    { class: "error" },
    "Only this machine can open these links. Give the address of a tunnel below, or share on a network.",
  );

  /** @param {number} at */
  const nameOf = (at) => session.state.names[at - 1];
  const show = () => {
    const { links: all, seat: own } = invitation;
    // The host's own seat comes last, as its link is seldom needed.
    const cards = all
      .toSorted((a, b) => Number(a.seat === own) - Number(b.seat === own))
      .map((link) => ({
        link,
        title: nameOf(link.seat) ?? "Watching",
        status: presence(session.state, link.seat),
      }));
    if (shown === JSON.stringify(cards)) return;
    shown = JSON.stringify(cards);
    fill(
      links,
      cards.map(({ link, title, status }) => linkCard(link, title, status, () => replace(link.seat))),
    );
    const choices = all.map(({ seat: at }) =>
      Object.assign(option(at, nameOf(at) ?? "Nobody"), { disabled: presence(session.state, at) === "Here" }),
    );
    fill(seat, choices).value = String(own);
    nameField.hidden = !own;
    if (document.activeElement !== name) name.value = nameInput(session.state).value;
    unreachable.hidden = !LOOPBACK.test(invitation.address);
  };
  /** @param {() => Promise<unknown>} request */
  const attempt = async (request) => {
    try {
      await request();
      setText(error, "");
    } catch (fault) {
      setText(error, sentence(messageOf(fault)));
      error.scrollIntoView({ block: "nearest" });
    }
    seat.value = String(invitation.seat);
    show();
  };
  /** @param {object} changes */
  const change = (changes) =>
    attempt(async () => {
      invitation = await session.call("invite", { address: address.value, ...changes });
      remember({ address: invitation.addresses.includes(invitation.address) ? null : invitation.address });
    });
  /** @param {number} at */
  const replace = async (at) => {
    const who = nameOf(at) ? `${nameOf(at)}’s link` : "The link for watching";
    const text = `${who} stops working at once, and whoever has it must ask you for the new one.`;
    if (await confirm("Replace this link?", text, "Replace", "Keep it")) change({ replace: at });
  };
  seat.onchange = async () => {
    const at = Number(seat.value);
    const text = `${nameOf(at)} is away, and their link will stop working.`;
    const isFree = presence(session.state, at) !== "Away";
    change(isFree || (await confirm("Take this seat?", text, "Take it", "Leave it")) ? { seat: at } : {});
  };
  address.onchange = () => change({});
  hints.onchange = () => change({ hints: hints.checked });
  name.onchange = () => attempt(async () => session.accept(await session.call("name", { name: name.value })));
  refreshInvitation = show;
  show();

  await converse(
    "Invite",
    (close) => [
      html(
        "p",
        {},
        "Each person scans their code, or opens their link. It is theirs for every game at this table.",
      ),
      unreachable,
      links,
      html(
        "div",
        { class: "fields" },
        nameField,
        field("This device plays", seat),
        field("Address of this machine, or of a tunnel", address),
      ),
      html(
        "datalist",
        { id: "addresses" },
        first.addresses.map((/** @type {string} */ each) => option(each, each)),
      ),
      html(
        "label",
        { class: "switch" },
        hints,
        html(
          "span",
          {},
          "Allow hints",
          html("small", {}, "With the tutor and the winning chance, for everyone."),
        ),
      ),
      error,
      html("div", { class: "buttons" }, button("To the table", close, { class: "primary" })),
    ],
    "wide",
  );
  refreshInvitation = () => {};
}
