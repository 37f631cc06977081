import { driver } from './engines/gemini.ts'
import { engineContract } from './harness/contract.ts'

engineContract(driver)
