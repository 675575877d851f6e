import { runScenarios } from "./scenarios/all.js";

runScenarios("Firefox");
