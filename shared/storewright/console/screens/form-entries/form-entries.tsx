import type { ScreenProps } from "../props";

export const FormEntries = (_: ScreenProps) => <p>PLACEHOLDER</p>;
