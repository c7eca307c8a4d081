// All files load before the page connects: one missed in a restart is never asked for again.
import { useWorkbench } from "../main.js";
import { buildWorkbench } from "./workbench.js";

useWorkbench(buildWorkbench);
