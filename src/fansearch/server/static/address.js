// The search and its view, kept in the part of the URL after #, which no log sees.

export const inUrl = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function searchInUrl() {
  const { view, ...search } = inUrl();
  return search;
}

export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** A new search is a new step in the history. The view stays as it is. */
export function keepSearch(search) {
  const step = isSame(search, searchInUrl()) ? "replaceState" : "pushState";
  history[step]({ ours: true }, "", hash({ ...search, view: inUrl().view }));
}

export const keepView = (view) => history.replaceState(history.state, "", hash({ ...inUrl(), view }));

const hash = (fields) => `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
