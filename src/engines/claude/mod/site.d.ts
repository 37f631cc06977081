/** Written beside the mod when it is installed. */
export declare const site: { home: string; socket: string; off: string; launcher: string }
