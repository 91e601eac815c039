// Prints each error that Khronos's validator finds in the named .glb files, and fails if any.
const fs = require('fs');
const validator = require('gltf-validator');

async function main(files) {
  for (const file of files) {
    const bytes = new Uint8Array(fs.readFileSync(file));
    const report = await validator.validateBytes(bytes, { maxIssues: 0 });
    for (const issue of report.issues.messages.filter((message) => message.severity === 0)) {
      console.log(`${file}: ${issue.pointer}: ${issue.code}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
}

main(process.argv.slice(2));
