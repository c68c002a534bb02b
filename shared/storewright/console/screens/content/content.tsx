import type { ScreenProps } from "../props";

export const Content = (_: ScreenProps) => <p>PLACEHOLDER</p>;
