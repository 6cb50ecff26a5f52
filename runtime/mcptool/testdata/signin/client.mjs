// @ts-check
// The official client. It signs in at the URL in its first argument as the user in its second, and then takes a line
// of JSON for each command: {"list": true}, {"call": PARAMS} or {"answer": RESULT}. It prints a line for each event.
import { createInterface } from "node:readline";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [address, user] = process.argv.slice(2);
const redirectUrl = "http://127.0.0.1/signed-in"; // which is never fetched

/**
 * Follows redirects as a browser does, and returns the authorization code.
 * @param {URL} url
 * @returns {Promise<string>}
 */
async function browse(url) {
  /** @type {Map<string, string>} */
  const cookies = new Map();
  url.searchParams.set("login_hint", user);
  while (!url.href.startsWith(redirectUrl)) {
    const response = await fetch(url, { redirect: "manual", headers: { cookie: [...cookies.values()].join("; ") } });
    for (const cookie of response.headers.getSetCookie()) cookies.set(cookie.split("=")[0], cookie.split(";")[0]);
    const location = response.headers.get("location");
    if (!location) throw new Error(await response.text());
    url = new URL(location, url);
  }
  const code = url.searchParams.get("code");
  if (!code) throw new Error(url.search);
  return code;
}

/** @type {{client?: import("@modelcontextprotocol/sdk/shared/auth.js").OAuthClientInformationMixed, tokens?: import("@modelcontextprotocol/sdk/shared/auth.js").OAuthTokens, verifier: string, page: string}} */
const saved = { verifier: "", page: "" };

/** @type {import("@modelcontextprotocol/sdk/client/auth.js").OAuthClientProvider} */
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
  clientInformation: () => saved.client,
  saveClientInformation: (client) => void (saved.client = client),
  tokens: () => saved.tokens,
  saveTokens: (tokens) => void (saved.tokens = tokens),
  codeVerifier: () => saved.verifier,
  saveCodeVerifier: (verifier) => void (saved.verifier = verifier),
  redirectToAuthorization: (url) => void (saved.page = url.href),
};

const transport = () => new StreamableHTTPClientTransport(new URL(address), { authProvider });
const newClient = () => new Client({ name: "test", version: "0" }, { capabilities: { elicitation: {} } });
const first = transport();
await newClient().connect(first).catch((/** @type {unknown} */ error) => {
  if (!(error instanceof UnauthorizedError)) throw error;
});
await first.finishAuth(await browse(new URL(saved.page)));

/** @param {{tools?: string[], text?: string, question?: string, error?: string}} event */
const print = (event) => console.log(JSON.stringify(event));
/** @param {Error} error */
const report = (error) => print({ error: `${error.message} ${saved.page && "at scope=" + new URL(saved.page).searchParams.get("scope")}` });
/** @type {(result: import("@modelcontextprotocol/sdk/types.js").ElicitResult) => void} */
let answer = () => {};

const client = newClient();
client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
  print({ question: params.message });
  return new Promise((resolve) => (answer = resolve));
});
saved.page = "";
await client.connect(transport());
for await (const line of createInterface({ input: process.stdin })) {
  const command = JSON.parse(line);
  if (command.answer) answer(command.answer);
  if (command.list) client.listTools().then(({ tools }) => print({ tools: tools.map((tool) => tool.name) }), report);
  if (command.call) {
    client.callTool(command.call).then(({ content, isError }) => {
      const [{ text }] = /** @type {{text: string}[]} */ (content);
      print(isError ? { error: text } : { text });
    }, report);
  }
}
await client.close();
