// Calls to the server. docs/web.md describes the routes.

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status; // 0 if the server did not answer
  }
}

/** GET without a body; POST with one, as JSON unless it is a file. */
export async function api(path, body) {
  const isFile = body instanceof Blob;
  const request = body && {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  let response, answer;
  try {
    response = await fetch(`api/${path}`, request);
    answer = await response.json();
  } catch {
    if (response?.status >= 400)
      throw new Refusal("dsai ran into a fault, which its terminal describes", response.status);
    throw new Refusal("dsai does not answer. Your game is saved: run “dsai play” again to go on", 0);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}
