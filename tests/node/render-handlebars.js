// Reads [[template, context], …] as JSON and writes what handlebars.js makes of each; null if it refuses.
const Handlebars = require("handlebars");

const cases = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const render = ([template, context]) => {
  try {
    return Handlebars.compile(template)(context);
  } catch {
    return null;
  }
};
process.stdout.write(JSON.stringify(cases.map(render)));
