// The state as it stands in the URL: `?q=tea&filter.topic=Brewing&max.price=20&sort=date:desc&category=en&language=en`.
import type { Bound, State } from "../ui/state.js";

const FILTER = "filter.";
const BOUNDS = { gte: "min.", lte: "max." };

export function readAddress(search: string): State {
  const params = new URLSearchParams(search);
  const get = (name: string) => params.get(name) ?? "";
  // A form's empty field is no choice.
  const under = (prefix: string) =>
    [...params].flatMap(([name, value]): State["filters"] =>
      name.startsWith(prefix) && value ? [[name.slice(prefix.length), value]] : [],
    );
  const bounds = (operator: Bound[1]) => under(BOUNDS[operator]).map(([name, value]): Bound => [name, operator, value]);
  return {
    query: get("q"),
    filters: under(FILTER),
    bounds: [...bounds("gte"), ...bounds("lte")],
    sort: get("sort"),
    category: get("category"),
    language: get("language"),
  };
}

export function addressOf({ query, filters, bounds, ...choices }: State): string {
  const params = [
    ["q", query],
    ...filters.map(([name, value]) => [FILTER + name, value]),
    ...bounds.map(([name, operator, value]) => [BOUNDS[operator] + name, value]),
    ...Object.entries(choices),
  ];
  const url = new URL(location.href);
  url.search = `${new URLSearchParams(params.filter(([, value]) => value))}`;
  url.hash = "";
  return url.href;
}
