import type { ScreenProps } from "../props";

export const Assistant = (_: ScreenProps) => <p>PLACEHOLDER</p>;
