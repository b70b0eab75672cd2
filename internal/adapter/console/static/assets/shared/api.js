// ApiError is a refusal by the service, or status 0 when it cannot be reached.
export class ApiError extends Error {
  constructor(status, code, message) {
    super(message);
    Object.assign(this, { status, code });
  }
}

// parse keeps a number as its digits, in a string, when a double would change
// them. A browser that does not give revivers the source text rounds it.
export const parse = (json) =>
  JSON.parse(json, (_, value, context) =>
    (typeof value === 'number' && context?.source && context.source !== String(value) ? context.source : value));

// path is a template tag that escapes each value put into a URL.
export const path = (parts, ...values) => String.raw({ raw: parts }, ...values.map(encodeURIComponent));

// query is a query string without the empty values.
export const query = (values) => new URLSearchParams(Object.entries(values).filter(([, value]) => value)).toString();

let skew = 0;

// serverNow corrects for a device whose clock is wrong.
export const serverNow = () => Date.now() + skew;

// send resolves to a response that succeeded, or whose status is tolerated.
export async function send(url, { method = 'GET', body, token, tolerate } = {}) {
  const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...(body && { 'Content-Type': 'application/json' }) };
  const response = await fetch(url, { method, headers, body: body && JSON.stringify(body), cache: token ? 'no-store' : 'no-cache' })
    .catch((error) => Promise.reject(new ApiError(0, 'unreachable', error.message)));
  // The header counts whole seconds, so a small difference says nothing.
  const ahead = Date.parse(response.headers.get('Date')) - Date.now();
  skew = Math.abs(ahead) > 3000 ? ahead : 0;
  if (response.ok || response.status === tolerate) return response;
  const problem = await response.json().catch(() => ({}));
  throw new ApiError(response.status, problem.code, problem.message ?? `HTTP ${response.status}`);
}

// request resolves to the reply's JSON, or to null when there is none.
export async function request(url, settings) {
  const text = await (await send(url, settings)).text();
  return text ? parse(text) : null;
}
