// The two halves of a link: the files that it names before `#`, and the options after it.

/** The addresses of the files, left unresolved so that the link keeps its short form. */
export const filesOf = (url) => url.searchParams.getAll("open");

/** Decodes percent escapes. Unlike `decodeURIComponent`, it accepts a stray `%`. */
export function unescaped(text) {
  return new URLSearchParams(`text=${text.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("text");
}

export const optionsOf = (url) => unescaped(url.hash.slice(1));

/** The address of this page that opens these files with these options. */
export function addressOf(files, options) {
  const escaped = (text, harmless) => encodeURIComponent(text).replace(harmless, decodeURIComponent);
  const query = files.map((file) => `open=${escaped(file, /%2F|%3A/g)}`).join("&");
  return `${location.origin}${location.pathname}${query && "?"}${query}#${escaped(options, /%2C|%3D|%3A/g)}`;
}

/** Returns the URL if the text is a link to a view or to files, and otherwise undefined. */
export function linkIn(text) {
  const url = /^https?:/.test(text.trim()) && URL.canParse(text) ? new URL(text) : undefined;
  return url && (optionsOf(url).startsWith("--") || filesOf(url).length > 0) ? url : undefined;
}
