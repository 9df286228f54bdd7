// Usage: node automation.js PROGRAM up|preview|destroy
// Runs a compiled program through the Automation API, which needs no Node language host.
const { LocalWorkspace } = require("@pulumi/pulumi/automation");

async function main(file, operation) {
  const stack = await LocalWorkspace.createOrSelectStack(
    { projectName: "spot-example", stackName: "typescript", program: async () => ({ kubeconfig: require(file).kubeconfig }) },
    { workDir: process.cwd() },
  );
  const result = await stack[operation]();
  const changes = result.changeSummary ?? result.summary.resourceChanges;
  console.log(JSON.stringify({ changes, outputs: result.outputs }));
}

main(...process.argv.slice(2)).catch((error) => {
  console.error(error);
  process.exit(1);
});
