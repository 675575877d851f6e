import { runScenarios } from "./scenarios/all.js";

runScenarios("WebKit");
