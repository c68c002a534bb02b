import "./page.css";
import { show } from "./page";

show("PLACEHOLDER");
