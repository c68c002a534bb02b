import type { ScreenProps } from "../props";

export const Design = (_: ScreenProps) => <p>PLACEHOLDER</p>;
