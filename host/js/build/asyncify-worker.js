// Runs Binaryen's Asyncify on one core module, in a thread of its own.
import { parentPort, workerData } from "node:worker_threads";
import binaryen from "binaryen";

const { Features } = binaryen;

/** What rustc emits. With all features on, Binaryen would write some that Node 20 lacks. */
const FEATURES = [
  Features.BulkMemory,
  Features.BulkMemoryOpt,
  Features.CallIndirectOverlong,
  Features.Multivalue,
  Features.MutableGlobals,
  Features.NontrappingFPToInt,
  Features.ReferenceTypes,
  Features.SignExt,
  Features.SIMD128,
];

/**
 * The functions that can only trap, such as those of a panic. They make indirect calls, so Asyncify
 * would otherwise rewrite every function that has a bounds check.
 * @param {binaryen.Module} module
 */
function neverReturning(module) {
  return Array.from({ length: module.getNumFunctions() }, (_, index) =>
    module.getFunctionByIndex(index),
  )
    .map(binaryen.getFunctionInfo)
    .filter(({ body }) => body && binaryen.getExpressionType(body) === binaryen.unreachable)
    .filter(({ body }) => !binaryen.emitText(body).includes("(return"))
    .map(({ name }) => name);
}

const { core, imports } = workerData;
const module = binaryen.readBinary(core);
module.setFeatures(FEATURES.reduce((all, feature) => all | feature));
binaryen.setOptimizeLevel(1);
binaryen.setShrinkLevel(0);
binaryen.setPassArgument("asyncify-imports", imports.join());
binaryen.setPassArgument("asyncify-removelist", neverReturning(module).join());
module.runPasses(["asyncify"]);
parentPort?.postMessage(module.emitBinary());
