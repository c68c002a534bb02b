import { show } from "./page";

show("PLACEHOLDER");
