import type { ScreenProps } from "../props";

export const Files = (_: ScreenProps) => <p>PLACEHOLDER</p>;
