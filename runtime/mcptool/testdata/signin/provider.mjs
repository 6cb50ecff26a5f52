// @ts-check
// An OpenID provider on loopback, which prints its URL. Whoever the login_hint names is signed in, with no password.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import Provider from "oidc-provider";

/** @type {Record<string, string[]>} */
const permissions = { ann: ["orders:read", "orders:write"], bob: ["orders:read"] };

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
const provider = new Provider(`http://127.0.0.1:${port}`, {
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  scopes: ["openid", ...permissions.ann],
  extraTokenClaims: () => ({ tenant: "acme" }),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    resourceIndicators: { getResourceServerInfo: () => ({ scope: permissions.ann.join(" "), accessTokenFormat: "jwt" }) },
  },
});

/** @type {import("node:http").RequestListener} */
async function signIn(request, response) {
  const params = /** @type {Record<string, string>} */ ((await provider.interactionDetails(request, response)).params);
  const accountId = params.login_hint;
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.rejectOIDCScope(params.scope);
  for (const scope of params.scope.split(" ")) {
    if (permissions[accountId].includes(scope)) grant.addResourceScope(params.resource, scope);
    else grant.rejectResourceScope(params.resource, scope);
  }
  await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
server.on("request", (request, response) => (request.url?.startsWith("/interaction/") ? signIn : serve)(request, response));
console.log(provider.issuer);
