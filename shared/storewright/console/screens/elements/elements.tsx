import type { ScreenProps } from "../props";

export const Elements = (_: ScreenProps) => <p>PLACEHOLDER</p>;
