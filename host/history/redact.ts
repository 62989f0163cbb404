import type { Environment } from "../store/place.ts";

const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i;
/** A shorter value, such as `1` or `true`, would blank out ordinary text. */
const SHORTEST_SECRET = 8;

const KEY_SHAPES = [
  /-----BEGIN [A-Z ]*PRIVATE KEY-----[\w\s+/=\\>]*(?:-----END [A-Z ]*PRIVATE KEY-----)?/g,
  /\b(?:sk-|gh[pousr]_|github_pat_|glpat-|npm_|xox[abeprs]-|AIza|ya29\.)(?=[\w-]{0,200}\d)[\w-]{20,}/g,
  /\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /\beyJ[\w-]{10,500}\.eyJ[\w-]{10,}\.[\w-]+/g,
  /(?<=\bBearer )[\w.~+/=-]{16,}/g,
  /(?<=[?&](?:token|key|api_key|access_token)=)[\w.~%-]{8,}/g,
  /(?<=:\/\/[^\s:/@]{1,64}:)[^\s/@]+(?=@)/g,
  /(?<=(?:API_KEY|_TOKEN|_SECRET|PASSWORD)(?:=["']?|": ?"))[\w.~+/=-]{8,}/g,
];

/** Gives a function that replaces the secrets in the environment, and what is shaped like a key, with `mark`. */
export function redactor(env: Environment, mark: string): (text: string) => string {
  const secrets = Object.entries(env)
    .flatMap(([name, value]) => SECRET_NAME.test(name) && value.length >= SHORTEST_SECRET ? value : [])
    .sort((a, b) => b.length - a.length);
  const patterns = [...secrets, ...KEY_SHAPES];
  return (text) => patterns.reduce<string>((rest, secret) => rest.replaceAll(secret, mark), text);
}
