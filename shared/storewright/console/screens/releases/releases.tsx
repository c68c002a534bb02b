import type { ScreenProps } from "../props";

export const Releases = (_: ScreenProps) => <p>PLACEHOLDER</p>;
