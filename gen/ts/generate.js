// Writes the spec's schemas as types. cmd/toolgen writes the methods, so the paths are left out.
import { readFile, writeFile } from "node:fs/promises";
import openapiTS, { astToString, COMMENT_HEADER } from "openapi-typescript";

const { openapi, info, components } = JSON.parse(await readFile("../tools/openapi.json", "utf8"));
const types = await openapiTS(
  { openapi, info, components: { schemas: components.schemas } },
  { defaultNonNullable: false }, // an argument that has a default stays optional
);
await writeFile("src/schemas.gen.ts", COMMENT_HEADER + astToString(types));
