// What build.js puts into the script.

declare const WORKER_SCRIPT: string;
/** As HTML. */
declare const MANUAL: Record<"tutorial" | "collision" | "functions", string>;
declare const STARTER_PICTURE: string;
/** The licences of the npm packages. */
declare const NOTICES: string;
