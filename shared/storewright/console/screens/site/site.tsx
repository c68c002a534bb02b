import type { ScreenProps } from "../props";

export const Site = (_: ScreenProps) => <p>PLACEHOLDER</p>;
