import type { ScreenProps } from "../props";

export const Orders = (_: ScreenProps) => <p>PLACEHOLDER</p>;
