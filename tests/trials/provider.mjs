// An OpenID provider on loopback, whose sign-in form takes any name.

import { createRequire } from "node:module";

const [folder, port, callback] = process.argv.slice(2);
const { default: Provider } = await import(createRequire(`${folder}/`).resolve("oidc-provider"));

const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "films", client_secret: "a secret", redirect_uris: [callback] }],
  claims: { email: ["email"], profile: ["preferred_username"] },
  findAccount: (_context, id) => ({
    accountId: id,
    claims: () => ({ sub: id, email: `${id}@example.org`, preferred_username: id }),
  }),
});
// Its pages would fetch a web font.
provider.use(async (context, next) => {
  await next();
  if (typeof context.body === "string") context.body = context.body.replace(/@import url.*?;/, "");
});
provider.listen(Number(port), "127.0.0.1");
