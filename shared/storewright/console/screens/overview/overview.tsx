import type { ScreenProps } from "../props";

export const Overview = (_: ScreenProps) => <p>PLACEHOLDER</p>;
