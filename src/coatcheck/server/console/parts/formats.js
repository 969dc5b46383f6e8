// Numbers, money and times, in the browser's own locale.

const UNKNOWN_CURRENCY = "XXX";

export const number = (value) => value.toLocaleString();

export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

/** `amount` stays a decimal string all the way, so it is never rounded. */
export function money(amount, currency) {
  const isKnown = currency && currency !== UNKNOWN_CURRENCY;
  const options = { maximumFractionDigits: 4, ...(isKnown && { style: "currency", currency }) };
  return new Intl.NumberFormat(undefined, options).format(amount);
}

export const currencyName = (currency) =>
  currency === UNKNOWN_CURRENCY ? "no currency named" : currency;

export const compact = (value) => Number(value).toLocaleString(undefined, { notation: "compact" });

/** A calendar day or month, which no time zone may shift. */
export const day = (iso, options = { dateStyle: "medium" }) =>
  new Date(iso).toLocaleDateString(undefined, { ...options, timeZone: "UTC" });

export const moment = (iso) =>
  new Date(iso).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The audit log keeps UTC, and so do its filters. */
export const utc = (iso) => iso.slice(0, 19).replace("T", " ");
