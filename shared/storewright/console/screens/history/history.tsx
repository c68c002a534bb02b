import type { ScreenProps } from "../props";

export const History = (_: ScreenProps) => <p>PLACEHOLDER</p>;
