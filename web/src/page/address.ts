// The state as it stands in the URL: `?q=tea&filter.topic=Brewing&sort=date:desc&category=en&language=en`.
import type { State } from "../ui/state.js";

const FILTER = "filter.";

export function readAddress(search: string): State {
  const params = new URLSearchParams(search);
  const get = (name: string) => params.get(name) ?? "";
  const filters = [...params].filter(([name]) => name.startsWith(FILTER));
  return {
    query: get("q"),
    filters: filters.map(([name, value]) => [name.slice(FILTER.length), value]),
    sort: get("sort"),
    category: get("category"),
    language: get("language"),
  };
}

export function addressOf({ query, filters, ...choices }: State): string {
  const params = [["q", query], ...filters.map(([name, value]) => [FILTER + name, value]), ...Object.entries(choices)];
  const url = new URL(location.href);
  url.search = `${new URLSearchParams(params.filter(([, value]) => value))}`;
  url.hash = "";
  return url.href;
}
