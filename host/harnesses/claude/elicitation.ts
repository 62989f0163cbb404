export { elicit } from "../elicitation.ts";
