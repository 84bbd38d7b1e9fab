// The line of warnings and facts under a row, a source or a page that was read.

import { el, link, plural, span, words } from "./dom.js";

const NOTICES = ["retracted", "partly_retracted", "withdrawn", "expression_of_concern"];

export function facts(about, ...more) {
  const authors = about.authors ?? [];
  const warnings = [
    about.read === false && "not read: this is a provider's text",
    about.snippet_generated && "summary written by a model",
    about.undated && "undated",
    about.unresolved && "unresolved redirect",
  ];
  const plain = [
    about.content_type === "application/pdf" && "PDF",
    about.published?.slice(0, 10),
    about.author ?? authors.slice(0, 3).join(", ") + (authors.length > 3 ? " et al." : ""),
    about.venue,
    about.citations && plural(about.citations, "citation"),
    about.doi && `DOI ${about.doi}`,
    about.total_tokens && `${about.total_tokens.toLocaleString("en")} tokens in all`,
    about.note,
    about.error,
  ];
  const spans = (className, texts) => texts.map((text) => text && span(className, text));
  return el(
    "p",
    { className: "facts" },
    spans("flag bad", NOTICES.map((name) => about[name] && words(name))),
    spans("flag", warnings),
    spans("", plain),
    about.pdf_url && link(about.pdf_url, "PDF"),
    more,
  );
}
