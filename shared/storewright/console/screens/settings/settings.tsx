import type { ScreenProps } from "../props";

export const Settings = (_: ScreenProps) => <p>PLACEHOLDER</p>;
